orders = sc.textFile(data + "/orders.txt").map(lambda line: line.split(",")).map(lambda f: (int(f[1]), int(f[3])))
customers = sc.textFile(data + "/customers.txt").map(lambda line: line.split(",")).map(lambda f: (int(f[0]), f[2]))
revenue = (orders.join(customers).values()
           .map(lambda p: (p[1], p[0]))
           .reduceByKey(lambda a, b: a + b))
for country, cents in revenue.sortByKey().collect():
    print(country, cents)
