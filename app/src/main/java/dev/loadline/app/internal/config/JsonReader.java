package dev.loadline.app.internal.config;

import dev.loadline.connectors.files.JsonSource;
import dev.loadline.processor.source.Source;
import java.nio.file.Path;

/** Reads a topic's {@code jsonl}. */
final class JsonReader {

  private JsonReader() {}

  static Source read(Setting jsonl, Section topic, Path folder) {
    FileOptions options = new FileOptions(jsonl, "records", "absentAsNull", "encoding", "entries");
    Section section = options.section();
    JsonSource source = section.required("path").as(path -> JsonSource.at(folder, path));
    section.ifPresent("records", records -> source.records(records.text()));
    section.ifTrue("absentAsNull", source::absentAsNull);
    section.ifPresent("encoding", encoding -> source.encoding(FileOptions.charset(encoding)));
    section.ifPresent("entries", entries -> source.entries(entries.texts()));
    return options.build(source, topic);
  }
}
