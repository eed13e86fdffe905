print(sc.textFile(data + "/text.txt").flatMap(str.split).distinct().count())
