sc.textFile(data + "/text.txt").map(_.toUpperCase).saveAsTextFile(out)
