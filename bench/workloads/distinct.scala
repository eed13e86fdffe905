println(sc.textFile(data + "/text.txt").flatMap(_.split(" ")).distinct().count())
