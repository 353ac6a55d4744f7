package dev.loadline.processor.dataset;

import dev.loadline.processor.command.Expect;
import dev.loadline.processor.source.Source;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A named source of rows, and the channels through which they reach tables. */
public final class Topic {

  private final String name;
  private final Source source;
  private final List<Channel> channels;
  private final List<String> tables;
  private final boolean optional;
  private final Set<String> optionalColumns;
  private final @Nullable String fileColumn;
  private final @Nullable String rowColumn;
  private final int maxRejects;
  private final boolean keepsLastDuplicate;
  private final boolean refusesExtraColumns;
  private final Expect expect;
  private final @Nullable Due due;

  private Topic(Builder builder) {
    name = builder.name;
    source = builder.source;
    channels = List.copyOf(builder.channels);
    tables = channels.stream().map(Channel::table).distinct().toList();
    optional = builder.optional;
    optionalColumns = Set.copyOf(builder.optionalColumns);
    fileColumn = builder.fileColumn;
    rowColumn = builder.rowColumn;
    maxRejects = builder.maxRejects;
    keepsLastDuplicate = builder.keepsLastDuplicate;
    refusesExtraColumns = builder.refusesExtraColumns;
    expect = builder.expect;
    due = builder.due;
  }

  public static Builder named(String name, Source source) {
    return new Builder(name, source);
  }

  public String name() {
    return name;
  }

  public Source source() {
    return source;
  }

  public List<Channel> channels() {
    return channels;
  }

  /** The tables that its channels feed, each once. */
  public List<String> tables() {
    return tables;
  }

  public boolean optional() {
    return optional;
  }

  public Set<String> optionalColumns() {
    return optionalColumns;
  }

  public Optional<String> fileColumn() {
    return Optional.ofNullable(fileColumn);
  }

  public Optional<String> rowColumn() {
    return Optional.ofNullable(rowColumn);
  }

  public int maxRejects() {
    return maxRejects;
  }

  public boolean keepsLastDuplicate() {
    return keepsLastDuplicate;
  }

  public boolean refusesExtraColumns() {
    return refusesExtraColumns;
  }

  public Expect expect() {
    return expect;
  }

  public Optional<Due> due() {
    return Optional.ofNullable(due);
  }

  /** Collects a topic. */
  public static final class Builder {

    private final String name;
    private final Source source;
    private final List<Channel> channels = new ArrayList<>();
    private final Set<String> optionalColumns = new LinkedHashSet<>();
    private boolean optional;
    private @Nullable String fileColumn;
    private @Nullable String rowColumn;
    private int maxRejects;
    private boolean keepsLastDuplicate;
    private boolean refusesExtraColumns;
    private Expect expect = Expect.NOTHING;
    private @Nullable Due due;

    private Builder(String name, Source source) {
      this.name = name;
      this.source = source;
    }

    /** Adds a plain channel. */
    public Builder into(String table) {
      return channel(Channel.into(table).build());
    }

    public Builder channel(Channel channel) {
      channels.add(channel);
      return this;
    }

    /** Lets a scope have no data. */
    public Builder optional() {
      optional = true;
      return this;
    }

    /** Lets a source lack these columns. A LOAD then keeps their stored values. */
    public Builder optionalColumns(String... columns) {
      optionalColumns.addAll(List.of(columns));
      return this;
    }

    /** Fills this string column with the name of each row's file. */
    public Builder fileColumn(String column) {
      fileColumn = column;
      return this;
    }

    /**
     * Fills this long column with each record's number in its file, from 1. With {@link
     * #fileColumn}, that makes a key for rows that have none.
     */
    public Builder rowColumn(String column) {
      rowColumn = column;
      return this;
    }

    /** Allows this many bad rows in an operation. */
    public Builder maxRejects(int rows) {
      maxRejects = rows;
      return this;
    }

    /** Of two rows with one key, keeps the later. By default it is a bad row. */
    public Builder keepLastDuplicate() {
      keepsLastDuplicate = true;
      return this;
    }

    /** Fails on a source column that nothing takes. By default the outcome lists it. */
    public Builder refuseExtraColumns() {
      refusesExtraColumns = true;
      return this;
    }

    public Builder expect(Expect size) {
      expect = size;
      return this;
    }

    /** Reports each day for which nobody has loaded it in time. */
    public Builder due(Due when) {
      due = when;
      return this;
    }

    public Topic build() {
      return new Topic(this);
    }
  }
}
