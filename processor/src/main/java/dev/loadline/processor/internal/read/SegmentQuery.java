package dev.loadline.processor.internal.read;

import dev.loadline.processor.internal.journal.BinaryFields;
import dev.loadline.store.internal.codec.Catalog;
import dev.loadline.store.internal.query.Summarizer;
import dev.loadline.store.internal.rocks.Snapshot;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;

/**
 * Something that a segment's snapshot answers in bounded time and space, and the same each time. As
 * bytes it is its kind's name and then its own {@link BinaryFields}.
 */
public interface SegmentQuery<A> {

  A answer(Snapshot snapshot, Catalog catalog);

  void write(DataOutputStream out, Catalog catalog) throws IOException;

  void writeAnswer(DataOutputStream out, A answer) throws IOException;

  A readAnswer(DataInputStream in) throws IOException;

  /** Answers another node's question. The summarizer is for the tasks of SQL. */
  static byte[] serve(byte[] bytes, Snapshot snapshot, Catalog catalog, Summarizer sql) {
    BinaryFields.Decoder<SegmentQuery<?>> decoder =
        decoderOf(BinaryFields.decode(bytes, BinaryFields::readText), catalog, sql);
    SegmentQuery<?> question =
        BinaryFields.decode(
            bytes,
            in -> {
              BinaryFields.readText(in);
              return decoder.read(in);
            });
    return serve(question, snapshot, catalog);
  }

  private static <A> byte[] serve(SegmentQuery<A> question, Snapshot snapshot, Catalog catalog) {
    A answer = question.answer(snapshot, catalog);
    return BinaryFields.encode(out -> question.writeAnswer(out, answer));
  }

  private static BinaryFields.Decoder<SegmentQuery<?>> decoderOf(
      String kind, Catalog catalog, Summarizer sql) {
    return switch (kind) {
      case PartitionsQuery.KIND -> PartitionsQuery::read;
      case PageQuery.KIND -> in -> PageQuery.read(in, catalog);
      case SummaryQuery.OF_SQL -> in -> SummaryQuery.read(in, catalog, kind, sql);
      case SummaryQuery.OF_JAVA ->
          in ->
              SummaryQuery.read(
                  in, catalog, kind, (task, tables, rows) -> AggregateTask.summarize(task, rows));
      case HistoryQuery.KIND -> HistoryQuery::read;
      case NotesQuery.KIND -> NotesQuery::read;
      case AnswerQuery.KIND -> AnswerQuery::read;
      case ExportQuery.KIND -> ExportQuery::read;
      case JointCommitsQuery.KIND -> in -> new JointCommitsQuery();
      case SealsQuery.KIND -> in -> new SealsQuery();
      case UnchangedQuery.KIND -> UnchangedQuery::read;
      default ->
          throw new IllegalArgumentException(
              "This node does not know the question. Run one version of Loadline on all nodes.");
    };
  }
}
