val closest = (point: Array[Double], centers: Array[Array[Double]]) => {
  var best = 0
  var least = Double.PositiveInfinity
  var i = 0
  while (i < centers.length) {
    var distance = 0.0
    var j = 0
    while (j < point.length) {
      val d = point(j) - centers(i)(j)
      distance += d * d
      j += 1
    }
    if (distance < least) { best = i; least = distance }
    i += 1
  }
  best
}

val points = sc.textFile(data + "/points.txt").map(_.split(" ").map(_.toDouble)).cache()
val centers = points.take(10).map(_.clone)
for (_ <- 1 to 10) {
  val clusters = points
    .map(point => (closest(point, centers), (point, 1)))
    .reduceByKey { (a, b) =>
      val sum = new Array[Double](a._1.length)
      for (j <- sum.indices) sum(j) = a._1(j) + b._1(j)
      (sum, a._2 + b._2)
    }
  for ((i, (sum, count)) <- clusters.collectAsMap()) centers(i) = sum.map(_ / count)
}
for (center <- centers) println(f"${center(0)}%.3f ${center(1)}%.3f")
points.unpersist()
