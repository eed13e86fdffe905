print(sc.textFile(data + "/files").flatMap(str.split).count())
