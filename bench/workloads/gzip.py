print(sc.textFile(data + "/text.txt.gz").flatMap(str.split).count())
