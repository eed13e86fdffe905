sc.textFile(data + "/text.txt").sortBy(lambda line: line).saveAsTextFile(out)
