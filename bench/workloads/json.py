import json

sold = (sc.textFile(data + "/sales.jsonl")
        .map(json.loads)
        .filter(lambda s: s["price"] > 50)
        .map(lambda s: (s["country"], s["quantity"]))
        .reduceByKey(lambda a, b: a + b))
for country, n in sold.sortByKey().collect():
    print(country, n)
