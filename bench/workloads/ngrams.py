def bigrams(line):
    words = line.lower().split()
    return zip(words, words[1:])

counts = (sc.textFile(data + "/text.txt")
          .flatMap(bigrams)
          .map(lambda b: (b, 1))
          .reduceByKey(lambda a, b: a + b))
print(counts.filter(lambda p: p[1] >= 5).count())
