// The bridge between goshell and Spark. It knows nothing of records or
// operators: the Driver runs lists of opaque tasks for the shell, and on the
// executors each task is handed to an Agent, which is goshell again, and which
// asks for blocks and files. Both talk in the frames of package frame.
//
// It is inside Spark's package to reach the block manager and the RPC layer.
package org.apache.spark.goshell

import java.io._
import java.nio.ByteBuffer
import java.nio.charset.StandardCharsets.UTF_8
import java.util.concurrent.{ConcurrentLinkedDeque, Executors, LinkedBlockingQueue, TimeUnit}
import scala.collection.mutable
import scala.concurrent.ExecutionContext
import scala.concurrent.duration._
import scala.reflect.{ClassTag, classTag}
import scala.util.Using
import scala.util.control.NonFatal

import org.apache.hadoop.conf.Configuration
import org.apache.hadoop.fs.{BlockLocation, FSDataInputStream, FileStatus, FileSystem, Path}
import org.apache.spark._
import org.apache.spark.broadcast.Broadcast
import org.apache.spark.rdd.RDD
import org.apache.spark.rpc.{IsolatedRpcEndpoint, RpcCallContext, RpcEndpointRef, RpcTimeout}
import org.apache.spark.scheduler.ExecutorCacheTaskLocation
import org.apache.spark.serializer.{DeserializationStream, SerializationStream, Serializer, SerializerInstance}
import org.apache.spark.storage.{BlockId, StorageLevel}
import org.apache.spark.util.{RpcUtils, SerializableConfiguration, Utils}

/** The fields of a frame, read from the front. */
class Frame(data: ByteBuffer) {
  def bytes(): Array[Byte] = { val field = new Array[Byte](data.getInt()); data.get(field); field }
  def text(): String = new String(bytes(), UTF_8)
  def long(): Long = text().toLong
  def int(): Int = text().toInt
  def rest[T](read: => T): Vector[T] = Iterator.continually(()).takeWhile(_ => data.hasRemaining).map(_ => read).toVector
}

/** Frames over a pair of streams. */
class Wire(from: InputStream, to: OutputStream) {
  private val in = new DataInputStream(from)

  def read(): Frame = new Frame(ByteBuffer.wrap(Wire.sized(in)))

  def write(values: Seq[Any]): Unit = send(Wire.encode(values))
  def send(frame: Array[Byte]): Unit = synchronized { to.write(frame); to.flush() }

  /** Replies with a result, or with why there is none. */
  def reply(result: => Seq[Any]): Unit = write(
    try "ok" +: result catch {
      case _: FileNotFoundException => Seq("missing")
      case NonFatal(e) => Seq("error", Option(e.getMessage).getOrElse(e))
    })
}

object Wire {
  def encode(values: Seq[Any]): Array[Byte] = {
    val fields = values.map { case data: Array[Byte] => data; case other => String.valueOf(other).getBytes(UTF_8) }
    val size = fields.map(4 + _.length).sum
    fields.foldLeft(ByteBuffer.allocate(4 + size).putInt(size))((frame, field) => frame.putInt(field.length).put(field)).array
  }

  def sized(in: DataInputStream): Array[Byte] = { val data = new Array[Byte](in.readInt()); in.readFully(data); data }
}

/** Hadoop's file systems, as source.Hadoop asks for them. */
class Files(conf: => Configuration) {
  private val open = mutable.Map[String, Closeable]()
  private val handles = Iterator.from(0).map(_.toString)

  private def keep(stream: Closeable) = { val handle = handles.next(); open(handle) = stream; handle }
  private def describe(s: FileStatus) = Seq[Any](s.getPath.getName, s.getLen, s.getModificationTime, s.isDirectory)
  private def must(done: Boolean, failure: String) = if (done) Nil else throw new IOException(failure)

  def serve(verb: String, f: Frame): Seq[Any] = verb match {
    case "read" =>
      val in = open(f.text()).asInstanceOf[FSDataInputStream]
      in.seek(f.long())
      val data = new Array[Byte](f.int())
      in.readFully(data)
      Seq(data)
    case "write" => open(f.text()).asInstanceOf[OutputStream].write(f.bytes()); Nil
    case "close" => open.remove(f.text()).foreach(_.close()); Nil
    case _ =>
      val path = new Path(f.text())
      val fs = path.getFileSystem(conf)
      verb match {
        case "qualify" => Seq(fs.makeQualified(path))
        case "stat" => describe(fs.getFileStatus(path))
        case "list" => fs.listStatus(path).toSeq.flatMap(describe)
        case "open" => val status = fs.getFileStatus(path); keep(fs.open(path)) +: describe(status)
        case "create" => Seq(keep(fs.create(path, false)))
        case "mkdirs" => must(fs.mkdirs(path), "the folder cannot be made")
        case "delete" => fs.delete(path, true); Nil
        case "rename" => val to = new Path(f.text()); must(!fs.exists(to) && fs.rename(path, to), s"it cannot be renamed to $to")
      }
  }

  def closeAll(): Unit = { open.values.foreach(stream => Utils.tryLogNonFatalError(stream.close())); open.clear() }
}

/** One task, and the places that hold its input. */
case class Order(index: Int, data: Array[Byte], @transient near: Seq[String]) extends Partition

/**
 * The tasks of a stage. Its records are map output: a reduce partition, and a
 * block that starts with its map partition. A stage that has lost input gets
 * new orders and needs, but keeps the output that it has.
 */
class Stage(sc: SparkContext, size: Int, val goshell: String, val hadoop: Broadcast[SerializableConfiguration])
    extends RDD[(Int, Array[Byte])](sc, Nil) {
  @transient private val orders = new Array[Partition](size)
  var needs = Map[String, AnyRef]() // shuffles and broadcasts
  var submission = ""

  def plan(submission: String, needs: Map[String, AnyRef], orders: Seq[Order]): Stage = {
    this.submission = submission
    this.needs = needs
    orders.foreach(order => this.orders(order.index) = order)
    clearDependencies()
    this
  }

  override def getPartitions = orders
  override def getDependencies = needs.values.collect { case shuffle: Dependency[_] => shuffle }.toSeq
  override def getPreferredLocations(order: Partition) = order.asInstanceOf[Order].near
  override def compute(order: Partition, context: TaskContext) = new Attempt(this, order.asInstanceOf[Order], context).run()
}

/** A goshell process that runs one task at a time. It ends, with its workers, when its input closes. */
class Agent(goshell: String) {
  private val dir = Utils.createTempDir(Utils.getLocalDir(SparkEnv.get.conf), "goshell").getAbsolutePath
  private val process = new ProcessBuilder(SparkFiles.get(goshell), "__agent", dir).redirectError(ProcessBuilder.Redirect.INHERIT).start()
  val wire = new Wire(process.getInputStream, process.getOutputStream)
  def alive = process.isAlive
  def end(): Unit = try process.getOutputStream.close() catch { case _: IOException => }
}

/** What the tasks of an executor share. */
object Agent {
  val idle = new ConcurrentLinkedDeque[Agent]()
  lazy val watcher = Executors.newSingleThreadScheduledExecutor(task => { val t = new Thread(task); t.setDaemon(true); t })
  lazy val driver: RpcEndpointRef = RpcUtils.makeDriverRef("goshell", SparkEnv.get.conf, SparkEnv.get.rpcEnv)
  val patience = new RpcTimeout(24.hours, "goshell") // the shell's output may be waiting in a pager
  val blockSize = 256 << 10

  def take(goshell: String): Agent =
    Iterator.continually(idle.pollFirst()).takeWhile(_ != null).find(_.alive).getOrElse(new Agent(goshell))
}

/** One attempt at a task. Blocks pass to and from its Agent in files. */
class Attempt(stage: Stage, order: Order, context: TaskContext) {
  private val env = SparkEnv.get
  private val agent = Agent.take(stage.goshell)
  private val files = new Files(stage.hadoop.value.value)
  private val reading = mutable.Map[String, RandomAccessFile]()

  def run(): Iterator[(Int, Array[Byte])] = {
    var output: Iterator[(Int, Array[Byte])] = null
    val watch = Agent.watcher.scheduleWithFixedDelay(() => if (context.isInterrupted()) agent.end(), 20, 20, TimeUnit.MILLISECONDS)
    context.addTaskCompletionListener[Unit] { _ =>
      watch.cancel(false)
      files.closeAll()
      reading.values.foreach(_.close())
      if (output == null || context.isInterrupted()) agent.end() else { agent.wire.write(Seq("ok")); Agent.idle.addFirst(agent) }
    }
    agent.wire.write(Seq(order.data))
    while (output == null) {
      val f = try agent.wire.read() catch {
        case _: EOFException => context.killTaskIfInterrupted(); throw new IOException("goshell stopped on an executor; that executor's log may say why")
      }
      // Failures of Spark's own must reach Spark as they are.
      f.text() match {
        case "report" => agent.wire.write("ok" +: report(f.bytes()))
        case "shared" => agent.wire.write(Seq("ok", stage.needs(f.text()).asInstanceOf[Broadcast[Array[Byte]]].value))
        case "fetch" => agent.wire.write("ok" +: fetch(f.text(), f.int(), f.text()))
        case "load" => agent.wire.write(load(BlockId(f.text()), f.text()))
        case "store" => agent.wire.write("ok" +: store(BlockId(f.text()), new File(f.text())))
        case "retry" => throw new IOException(f.text())
        case "done" => output = f.rest(scatter(f.int(), f.text(), f.long(), f.long())).iterator.flatten
        case verb => agent.wire.reply(files.serve(verb, f))
      }
    }
    output
  }

  private def report(message: Array[Byte]) = {
    val from = Seq[Any]("report", context.getLocalProperty("goshell.submission"), stage.submission, order.index, context.taskAttemptId())
    Agent.driver.askSync[String](Wire.encode(from :+ message), Agent.patience)
    Nil
  }

  /** Reads a reduce partition's part of a file, lazily. */
  private def scatter(reducer: Int, path: String, offset: Long, size: Long) =
    Iterator.iterate(0L)(_ + Agent.blockSize).takeWhile(_ < size).map { done =>
      val block = ByteBuffer.allocate(4 + math.min(size - done, Agent.blockSize).toInt).putInt(order.index).array
      val file = reading.getOrElseUpdate(path, new RandomAccessFile(path, "r"))
      file.seek(offset + done)
      file.readFully(block, 4, block.length - 4)
      (reducer, block)
    }

  /** Writes a reduce partition as it arrives, and gives the offset and size of each map partition's share, in order. */
  private def fetch(name: String, reducer: Int, path: String) = {
    val shuffle = stage.needs(name).asInstanceOf[ShuffleDependency[Int, Array[Byte], Array[Byte]]]
    val metrics = context.taskMetrics().createTempShuffleReadMetrics()
    val shares = mutable.TreeMap[Int, (Long, Long)]()
    var written = 0L
    Using.resource(new FileOutputStream(path)) { out =>
      for ((_, block) <- env.shuffleManager.getReader[Int, Array[Byte]](shuffle.shuffleHandle, reducer, reducer + 1, context, metrics).read()) {
        val from = ByteBuffer.wrap(block).getInt() // one map partition's blocks come together, as written
        val (offset, size) = shares.getOrElse(from, (written, 0L))
        out.write(block, 4, block.length - 4)
        shares(from) = (offset, size + block.length - 4)
        written += block.length - 4
      }
    }
    shares.values.toSeq.flatMap { case (offset, size) => Seq(offset, size) }
  }

  /** Gives a file that holds a block: the block manager's own, or a copy from another executor. */
  private def load(id: BlockId, path: String) =
    if (env.blockManager.getStatus(id).nonEmpty) Seq("ok", env.blockManager.diskBlockManager.getFile(id).getAbsolutePath)
    else env.blockManager.getRemoteBytes(id).fold(Seq("missing")) { bytes =>
      try Using.resource(new FileOutputStream(path).getChannel)(bytes.writeFully) finally bytes.dispose()
      Seq("ok", path)
    }

  /** Moves a file into the block manager. As on one machine, it is the operating system that keeps it in memory. */
  private def store(id: BlockId, file: File) = {
    val manager = env.blockManager
    if (!manager.TempFileBasedBlockStoreUpdater(id, StorageLevel.DISK_ONLY, classTag[Byte], file, file.length).save())
      throw new IOException(s"Spark cannot store the block $id")
    Nil
  }
}

/** Writes map output as it is. The general serializers cost more to set up than a task takes. */
object BlockSerializer extends Serializer with Serializable {
  override def supportsRelocationOfSerializedObjects = true
  override def newInstance() = new SerializerInstance {
    def serialize[T: ClassTag](t: T) = throw new UnsupportedOperationException
    def deserialize[T: ClassTag](bytes: ByteBuffer) = throw new UnsupportedOperationException
    def deserialize[T: ClassTag](bytes: ByteBuffer, loader: ClassLoader) = throw new UnsupportedOperationException

    def serializeStream(stream: OutputStream) = new SerializationStream {
      private val out = new DataOutputStream(stream)
      override def writeKey[T: ClassTag](reducer: T) = this // its reader knows it
      def writeObject[T: ClassTag](t: T) = { val block = t.asInstanceOf[Array[Byte]]; out.writeInt(block.length); out.write(block); this }
      def flush() = out.flush()
      def close() = out.close()
    }

    def deserializeStream(stream: InputStream) = new DeserializationStream {
      private val in = new DataInputStream(stream)
      override def readKey[T: ClassTag]() = 0.asInstanceOf[T]
      def readObject[T: ClassTag]() = Wire.sized(in).asInstanceOf[T]
      def close() = in.close()
    }
  }
}

object Finish extends (Iterator[Any] => Unit) with Serializable { def apply(output: Iterator[Any]): Unit = () }

/** Serves the shell. Besides replies it sends tasks' reports, and the end of each submission. */
class Driver(sc: SparkContext, wire: Wire) {
  private val named = mutable.Map[String, AnyRef]() // Spark cleans up what leaves it
  private val files = new Files(sc.hadoopConfiguration)
  private val hadoop = sc.broadcast(new SerializableConfiguration(sc.hadoopConfiguration))
  private var goshell = ""
  private var running: FutureAction[_] = _

  sc.env.rpcEnv.setupEndpoint("goshell", new IsolatedRpcEndpoint {
    override val rpcEnv = sc.env.rpcEnv
    override def threadCount() = 1
    override def receiveAndReply(call: RpcCallContext) = { case report: Array[Byte] => wire.send(report); call.reply("ok") }
  })

  private def shuffle(name: String) = named(name).asInstanceOf[ShuffleDependency[Int, Array[Byte], Array[Byte]]]
  private def holders(block: String) = sc.env.blockManager.master.getLocations(BlockId(block))

  def serve(f: Frame): Seq[Any] = f.text() match {
    case "describe" => Seq(sc.uiWebUrl.getOrElse(""), FileSystem.getDefaultUri(sc.hadoopConfiguration).getScheme)
    case "platform" => sc.parallelize(Seq("os.name", "os.arch"), 1).map(System.getProperty(_)).collect().toSeq
    case "ship" => val file = new File(f.text()); sc.addFile(file.toURI.toString); goshell = file.getName; Nil
    case "parallelism" => Seq(sc.defaultParallelism)
    case "share" => named(f.text()) = sc.broadcast(f.bytes()); Nil
    case "submit" => submit(f); Nil
    case "cancel" => running.cancel(); Nil
    case "unfinished" => sc.env.mapOutputTracker.asInstanceOf[MapOutputTrackerMaster].findMissingPartitions(shuffle(f.text()).shuffleId).get
    case "holds" => Seq(holders(f.text()).nonEmpty)
    case "release" => val name = f.text(); if (name.startsWith("rdd_")) sc.env.blockManager.master.removeBlock(BlockId(name)) else named -= name; Nil
    case verb => files.serve(verb, f)
  }

  private def submit(f: Frame): Unit = {
    val (submission, title, output, reducers) = (f.text(), f.text(), f.text(), f.int())
    val needs = Seq.fill(f.int())(f.text()).map(name => name -> named(name)).toMap
    val (indexes, layouts) = (Iterator.from(0), mutable.Map[String, Array[BlockLocation]]())
    val orders = f.rest(Order(indexes.next(), f.bytes(), near(f.text(), f.long(), layouts)))
    def fresh = new Stage(sc, orders.size, goshell, hadoop).plan(submission, needs, orders)
    sc.setCallSite(title)
    sc.setLocalProperty("goshell.submission", submission)
    running = if (output.isEmpty) sc.submitJob(fresh, Finish, orders.indices, (_: Int, _: Unit) => (), ()) else {
      if (named.contains(output)) shuffle(output).rdd.asInstanceOf[Stage].plan(submission, needs, orders)
      else named(output) = new ShuffleDependency[Int, Array[Byte], Array[Byte]](fresh, new HashPartitioner(reducers), BlockSerializer)
      sc.submitMapStage(shuffle(output))
    }
    running.onComplete { outcome =>
      wire.write("ended" +: outcome.fold(e => Seq("error", Option(e.getCause).getOrElse(e).getMessage), _ => Seq("ok")))
    }(ExecutionContext.global)
  }

  /** Gives the places that hold a cached block, or a byte of a file. */
  private def near(input: String, offset: Long, layouts: mutable.Map[String, Array[BlockLocation]]): Seq[String] =
    if (input.isEmpty) Nil
    else if (input.startsWith("rdd_")) holders(input).map(at => ExecutorCacheTaskLocation(at.host, at.executorId).toString)
    else {
      val path = new Path(input)
      val layout = layouts.getOrElseUpdate(input, path.getFileSystem(sc.hadoopConfiguration).getFileBlockLocations(path, 0, Long.MaxValue))
      layout.find(block => offset < block.getOffset + block.getLength).toSeq.flatMap(_.getHosts).filter(_ != "localhost")
    }
}

object Driver {
  /** Requests are read on a thread of their own, so that the JVM ends with the shell whatever it is waiting for. */
  def main(args: Array[String]): Unit = {
    val wire = new Wire(System.in, new FileOutputStream(FileDescriptor.out))
    System.out.println("\ngoshell bridge")
    System.out.flush()
    System.setOut(System.err)
    val requests = new LinkedBlockingQueue[Frame]()
    new Thread(() => try while (true) requests.put(wire.read()) finally System.exit(0)).start()
    lazy val driver = new Driver(new SparkContext(settings), wire)
    while (true) { val request = requests.take(); wire.reply(driver.serve(request)) }
  }

  private def settings = {
    val conf = new SparkConf()
    if (conf.getBoolean("spark.io.encryption.enabled", false))
      throw new SparkException("spark.io.encryption.enabled is set, but goshell's workers cannot encrypt their scratch files")
    conf.setIfMissing("spark.cleaner.periodicGC.interval", "2min") // which frees the shuffles that the shell has dropped
      .setIfMissing("spark.shuffle.checksum.enabled", "false") // blocks have their own
      .setIfMissing("spark.shuffle.file.buffer", "256k")
      // An executor's code runs for each block, not each record, so little of it repays the optimising compiler.
      .setIfMissing("spark.executor.defaultJavaOptions", "-XX:Tier4InvocationThreshold=100000 " +
        "-XX:Tier4MinInvocationThreshold=20000 -XX:Tier4CompileThreshold=300000 -XX:Tier4BackEdgeThreshold=800000")
  }
}
