val orders = sc.textFile(data + "/orders.txt").map { line =>
  val f = line.split(",")
  (f(1).toInt, f(3).toLong)
}
val customers = sc.textFile(data + "/customers.txt").map { line =>
  val f = line.split(",")
  (f(0).toInt, f(2))
}
val revenue = orders.join(customers).values
  .map { case (cents, country) => (country, cents) }
  .reduceByKey(_ + _)
for ((country, cents) <- revenue.sortByKey().collect()) println(s"$country $cents")
