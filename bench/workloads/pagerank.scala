val links = sc.textFile(data + "/links.txt")
  .map { line =>
    val f = line.split(" ")
    (f(0).toInt, f(1).toInt)
  }
  .groupByKey().cache()
var ranks = links.mapValues(_ => 1.0)
for (_ <- 1 to 10) {
  ranks = links.join(ranks).values
    .flatMap { case (targets, rank) =>
      val n = targets.size
      targets.map(to => (to, rank / n))
    }
    .reduceByKey(_ + _)
    .mapValues(0.15 + 0.85 * _)
}
for ((page, rank) <- ranks.top(5)(Ordering.by(_._2))) println(f"$page $rank%.3f")
links.unpersist()
