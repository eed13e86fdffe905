import csv

sold = (sc.textFile(data + "/sales.csv")
        .filter(lambda line: not line.startswith("id,"))
        .mapPartitions(csv.reader)
        .filter(lambda f: float(f[4]) > 50)
        .map(lambda f: (f[1], int(f[3])))
        .reduceByKey(lambda a, b: a + b))
for country, n in sold.sortByKey().collect():
    print(country, n)
