// Splitting at commas is quicker than a CSV parser, and enough for this file.
val sold = sc.textFile(data + "/sales.csv")
  .filter(!_.startsWith("id,"))
  .map { line =>
    val f = line.split(",")
    (f(0).toInt, f(1), f(2), f(3).toLong, f(4).toDouble)
  }
  .filter(_._5 > 50)
  .map(s => (s._2, s._4))
  .reduceByKey(_ + _)
for ((country, n) <- sold.sortByKey().collect()) println(s"$country $n")
