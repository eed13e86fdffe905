val medians = sc.textFile(data + "/orders.txt")
  .map { line =>
    val f = line.split(",")
    (f(1), f(3).toLong)
  }
  .groupByKey()
  .mapValues(cents => cents.toArray.sorted.apply(cents.size / 2))
println(medians.values.reduce(_ + _))
