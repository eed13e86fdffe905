val entry = """^(\S+) \S+ \S+ \[([^\]]+)\] "(\S+) (\S+) [^"]*" (\d{3}) (\d+)""".r
val served = sc.textFile(data + "/access.log")
  .mapPartitions { lines =>
    val layout = java.time.format.DateTimeFormatter.ofPattern("dd/MMM/yyyy:HH:mm:ss Z", java.util.Locale.US)
    lines.map { line =>
      val m = entry.findFirstMatchIn(line).get
      (java.time.OffsetDateTime.parse(m.group(2), layout).getHour, m.group(6).toLong)
    }
  }
  .reduceByKey(_ + _)
for ((hour, size) <- served.sortByKey().collect()) println(s"$hour $size")
