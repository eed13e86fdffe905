val counts = sc.textFile(data + "/text.txt")
  .flatMap { line =>
    val words = line.toLowerCase.split(" ")
    words.zip(words.drop(1))
  }
  .map(b => (b, 1))
  .reduceByKey(_ + _)
println(counts.filter(_._2 >= 5).count())
