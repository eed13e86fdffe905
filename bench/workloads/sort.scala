sc.textFile(data + "/text.txt").sortBy(line => line).saveAsTextFile(out)
