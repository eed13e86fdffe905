println(sc.textFile(data + "/text.txt").count())
