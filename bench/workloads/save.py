sc.textFile(data + "/text.txt").map(str.upper).saveAsTextFile(out)
