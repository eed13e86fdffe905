counts = (sc.textFile(data + "/text.txt")
          .flatMap(str.split)
          .map(lambda w: (w, 1))
          .reduceByKey(lambda a, b: a + b))
for w, n in counts.sortBy(lambda p: p[1], False).take(10):
    print(w, n)
