val rows = sc.textFile(data + "/access.log").map { line =>
  val f = line.split(" ")
  (f(0), f(9).toInt)
}.collect()
println(s"${rows.length} ${rows.last._1} ${rows.last._2}")
