println(sc.textFile(data + "/text.txt").filter(_.contains("river")).count())
