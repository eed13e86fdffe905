print(sc.textFile(data + "/text.txt").filter(lambda line: "river" in line).count())
