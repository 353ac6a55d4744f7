package dev.loadline.app.internal.config;

import dev.loadline.app.internal.node.runtime.NodeSettings;
import dev.loadline.app.internal.protocol.Credentials;
import dev.loadline.app.internal.protocol.HttpSettings;
import dev.loadline.connectors.files.S3;
import dev.loadline.processor.dataset.Dataset;
import dev.loadline.processor.dataset.DatasetBuilder;
import dev.loadline.store.internal.value.Names;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.Optional;

/** Reads the top level of a dataset file, and hands each section to its reader. */
final class DatasetReader {

  private static final String DEFAULT_DATA_DIR = ".loadline";
  private static final int MOST_STANDBYS = 100;
  private static final List<String> KEYS =
      List.of(
          "name",
          "segments",
          "standbys",
          "dataDir",
          "kafka",
          "broker",
          "http",
          "postgres",
          "rememberIds",
          "snapshots",
          "s3",
          "renamed",
          "dropped",
          "tables",
          "channels",
          "topics",
          "aliases",
          "triggers",
          "watches",
          "retention",
          "projections");

  private final Path file;
  private final Path folder;
  private final Setting root;
  private final Problems problems;
  private final ChannelReader channels = new ChannelReader();

  DatasetReader(Path file, Setting root, Problems problems) {
    this.file = file;
    this.folder = Objects.requireNonNull(file.getParent());
    this.root = root;
    this.problems = problems;
  }

  DatasetFile.Location location() {
    boolean embeddedBroker = root.entries().stream().noneMatch(e -> e.key().equals("kafka"));
    boolean hasTokens = root.find("http").flatMap(http -> http.find("tokens")).isPresent();
    return new DatasetFile.Location(dataDir(), embeddedBroker, hasTokens);
  }

  Credentials credentials() {
    return root.find("http").map(new HttpReader(folder)::credentials).orElse(Credentials.NONE);
  }

  S3 s3() {
    return root.find("s3").map(DatasetPaths::readS3).orElse(S3.DEFAULT);
  }

  DatasetFile datasetFile() {
    Section top = new Section(root, KEYS);
    Path dataDir = dataDir();
    Plugins plugins = Plugins.in(folder, problems);
    Optional<HttpSettings> stated = top.optional("http", new HttpReader(folder)::read);
    Optional<HttpSettings> http =
        top.optional("postgres", HttpReader::postgresPort)
            .map(stated.orElse(HttpSettings.DEFAULT)::withPostgresPort)
            .or(() -> stated);
    NodeSettings.Broker broker =
        BrokerReader.read(top, http.orElse(HttpSettings.DEFAULT), plugins.contextLoader());
    // A missing name has been reported. Its stand-in lets the rest of the file be checked.
    String name = root.read(whole -> top.required("name").text()).orElse("unnamed");
    DatasetDraft draft = new DatasetDraft(root, Dataset.named(name).inFolder(folder));
    Dataset dataset = dataset(top, draft, plugins).orElseThrow(problems::exception);
    return new DatasetFile(file, dataset, dataDir, broker, http, warnings(draft, dataset));
  }

  private Optional<Dataset> dataset(Section top, DatasetDraft draft, Plugins plugins) {
    int before = problems.count();
    plugins.configure(draft.builder(), problems);
    boolean pluginFailed = !plugins.areWhole() || problems.count() > before;
    readSections(top, draft, plugins);
    // Without a plug-in's parts, or with no table at all, every reference would seem wrong too.
    if (pluginFailed || (problems.count() > 0 && draft.builder().tables().isEmpty())) {
      return Optional.empty();
    }
    return draft.build(problems);
  }

  private void readSections(Section top, DatasetDraft draft, Plugins plugins) {
    DatasetBuilder dataset = draft.builder();
    DatasetPaths paths =
        new DatasetPaths(folder, top.optional("s3", DatasetPaths::readS3).orElse(S3.DEFAULT));
    top.ifPresent("segments", count -> dataset.segments(count.whole()));
    top.ifPresent("standbys", count -> dataset.standbys((int) count.whole(0, MOST_STANDBYS)));
    top.ifPresent("rememberIds", time -> dataset.rememberIdsFor(time.duration()));
    top.ifPresent(
        "snapshots", policy -> dataset.snapshots(SnapshotsReader.read(policy, paths::folder)));
    top.ifPresent(
        "renamed", all -> all.entries().forEach(one -> dataset.renamed(one.key(), one.text())));
    top.ifPresent("dropped", names -> dataset.dropped(names.names()));
    draft.readParts("tables", new TableReader(draft)::read);
    draft.readParts("channels", channels::readNamed);
    draft.readParts("topics", new TopicReader(draft, channels, paths, plugins)::read);
    draft.readParts("aliases", alias -> dataset.addAlias(alias.key(), alias.names()));
    draft.readParts("triggers", new TriggerReader(draft, plugins)::read);
    draft.readParts("watches", new WatchReader(dataset, paths)::read);
    draft.readParts("retention", new RetentionReader(dataset)::read);
    draft.readParts("projections", new ProjectionReader(draft, plugins)::read);
  }

  private Path dataDir() {
    return root.find("dataDir")
        .flatMap(setting -> setting.read(new DatasetPaths(folder, S3.DEFAULT)::localFolder))
        .orElse(folder.resolve(DEFAULT_DATA_DIR));
  }

  private List<String> warnings(DatasetDraft draft, Dataset dataset) {
    Problems warnings = new Problems(file);
    dataset.warnings().forEach(warning -> draft.report(warning, warnings));
    for (Setting unused : channels.unused()) {
      warnings.report(
          unused.line(), "No topic uses the channel " + Names.quote(unused.key()) + ".");
    }
    return warnings.lines();
  }
}
