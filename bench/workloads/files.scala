println(sc.textFile(data + "/files").flatMap(_.split(" ")).count())
