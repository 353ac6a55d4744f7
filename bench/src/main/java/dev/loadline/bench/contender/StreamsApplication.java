package dev.loadline.bench.contender;

import dev.loadline.bench.data.CommandMix;
import dev.loadline.bench.data.DayEdition;
import dev.loadline.bench.data.Digest;
import dev.loadline.bench.data.DigestBuilder;
import dev.loadline.bench.data.Shape;
import dev.loadline.bench.data.ShapeTable;
import dev.loadline.processor.command.Command;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.TreeMap;
import java.util.concurrent.ExecutionException;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.apache.kafka.common.serialization.Serdes;
import org.apache.kafka.common.serialization.StringSerializer;
import org.apache.kafka.common.utils.internals.AppInfoParser;
import org.apache.kafka.streams.KafkaStreams;
import org.apache.kafka.streams.StoreQueryParameters;
import org.apache.kafka.streams.Topology;
import org.apache.kafka.streams.state.KeyValueIterator;
import org.apache.kafka.streams.state.QueryableStoreTypes;
import org.apache.kafka.streams.state.ReadOnlyKeyValueStore;
import org.apache.kafka.streams.state.RocksDBConfigSetter;
import org.apache.kafka.streams.state.Stores;
import org.rocksdb.BlockBasedTableConfig;
import org.rocksdb.Cache;
import org.rocksdb.CompressionType;
import org.rocksdb.LRUCache;
import org.rocksdb.Options;

/** Kafka Streams, exactly-once, with a cached and logged RocksDB store for each table. */
public final class StreamsApplication implements CommandContender {

  public static final String NAME = "Kafka Streams";

  private static final long MIB = 1024 * 1024;
  private static final Map<String, String> TUNING =
      Map.of(
          "processing.guarantee", "exactly_once_v2",
          "commit.interval.ms", "100",
          "statestore.cache.max.bytes", Long.toString(128 * MIB),
          "producer.batch.size", Long.toString(MIB / 2),
          "producer.linger.ms", "20",
          "producer.compression.type", "lz4",
          "producer.transaction.timeout.ms", "300000",
          "consumer.max.partition.fetch.bytes", Long.toString(4 * MIB));

  private final PeerBroker broker;
  private final KafkaStreams streams;
  private long queued;

  public StreamsApplication(Shape shape, CommandMix mix, PeerBroker broker, Path folder) {
    this.broker = broker;
    Properties settings = new Properties();
    settings.putAll(TUNING);
    settings.putAll(PeerBroker.CLIENT_TUNING);
    settings.put("application.id", "bench");
    settings.put("bootstrap.servers", broker.address());
    settings.put("state.dir", folder.toString());
    settings.put("rocksdb.config.setter", RocksTuning.class);
    streams = new KafkaStreams(topology(shape, mix), settings);
    streams.start();
  }

  @Override
  public String name() {
    return NAME;
  }

  @Override
  public String settings() {
    return "%s, %s; %s; RocksDB with bloom filters, a 256 MiB cache, 64 MiB write buffers and LZ4; one partition, so no repartitioning; it checks no cell but Notional"
        .formatted(AppInfoParser.getVersion(), PeerBroker.SETTINGS, new TreeMap<>(TUNING));
  }

  @Override
  public void run(List<Command> commands) throws InterruptedException, ExecutionException {
    broker.run(commands);
  }

  /** Pauses it, and puts a record for each of the day's trades on its Kafka topic. */
  public void queue(DayEdition day) throws Exception {
    streams.pause();
    queued += day.rows();
    RowProducer.send(Map.of("bootstrap.servers", broker.address()), PeerBroker.COMMANDS, day);
  }

  /** Returns when it has committed all that is queued. */
  public void drain() throws Exception {
    streams.resume();
    Programs.await(() -> broker.committedBy("bench") >= queued);
  }

  @Override
  public void close() {
    streams.close();
  }

  private static Topology topology(Shape shape, CommandMix mix) {
    Topology topology =
        new Topology()
            .addSource(
                "in", new ByteArrayDeserializer(), new ByteArrayDeserializer(), PeerBroker.COMMANDS)
            .addProcessor("upsert", () -> new TotalsProcessor(shape.trades(), mix), "in")
            .addSink(
                "out",
                PeerBroker.OUTCOMES,
                new ByteArraySerializer(),
                new StringSerializer(),
                "upsert");
    for (String store : TotalsProcessor.stores(shape.trades(), mix)) {
      topology.addStateStore(
          Stores.keyValueStoreBuilder(
                  Stores.persistentKeyValueStore(store), Serdes.String(), Serdes.String())
              .withCachingEnabled(),
          "upsert");
    }
    return topology;
  }

  /** Reads every cell of one day of the table. */
  public Digest digest(ShapeTable table, LocalDate day) {
    ReadOnlyKeyValueStore<String, String> store =
        streams.store(
            StoreQueryParameters.fromNameAndType(
                table.name(), QueryableStoreTypes.<String, String>keyValueStore()));
    DigestBuilder digest = new DigestBuilder(table);
    try (KeyValueIterator<String, String> rows =
        store.prefixScan(day.toString(), new StringSerializer())) {
      rows.forEachRemaining(row -> digest.add(TotalsProcessor.cells(row.key, row.value)));
    }
    return digest.build();
  }

  /** Streams makes one for each store. */
  public static final class RocksTuning implements RocksDBConfigSetter {

    private final Cache cache = new LRUCache(256 * MIB);

    @Override
    public void setConfig(String store, Options options, Map<String, Object> settings) {
      BlockBasedTableConfig tables = (BlockBasedTableConfig) options.tableFormatConfig();
      options.setTableFormatConfig(tables.setBlockCache(cache));
      options.setWriteBufferSize(64 * MIB);
      options.setCompressionType(CompressionType.LZ4_COMPRESSION);
    }

    @Override
    public void close(String store, Options options) {
      cache.close();
    }
  }
}
