print(sc.textFile(data + "/text.txt").count())
