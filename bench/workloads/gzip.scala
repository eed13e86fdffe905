println(sc.textFile(data + "/text.txt.gz").flatMap(_.split(" ")).count())
