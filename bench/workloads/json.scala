val sold = sc.textFile(data + "/sales.jsonl")
  .mapPartitions { lines =>
    val mapper = new com.fasterxml.jackson.databind.ObjectMapper
    lines.map(line => mapper.readTree(line))
  }
  .filter(_.get("price").asDouble > 50)
  .map(s => (s.get("country").asText, s.get("quantity").asLong))
  .reduceByKey(_ + _)
for ((country, n) <- sold.sortByKey().collect()) println(s"$country $n")
