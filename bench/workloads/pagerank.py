links = (sc.textFile(data + "/links.txt")
         .map(lambda line: tuple(map(int, line.split())))
         .groupByKey().cache())
ranks = links.mapValues(lambda targets: 1.0)
for _ in range(10):
    ranks = (links.join(ranks).values()
             .flatMap(lambda p: [(to, p[1] / len(p[0])) for to in p[0]])
             .reduceByKey(lambda a, b: a + b)
             .mapValues(lambda total: 0.15 + 0.85 * total))
for page, rank in ranks.top(5, key=lambda p: p[1]):
    print(f"{page} {rank:.3f}")
links.unpersist()
