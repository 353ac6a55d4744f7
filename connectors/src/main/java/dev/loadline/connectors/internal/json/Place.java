package dev.loadline.connectors.internal.json;

import java.util.HashMap;
import java.util.Map;

/** A place in a record's tree, summed up over all the records of a file. */
final class Place {

  /** Counts the places below the root, from 0. */
  final int number;

  /** Its keys and indexes as the file spells them, with dots between. */
  final String path;

  /** The path in the form in which names are equal. */
  final String key;

  final Map<String, Place> members = new HashMap<>();

  /** Only the elements that the topic asks for. */
  final Map<Integer, Place> elements = new HashMap<>();

  /** The field that it fills, once the header is known. */
  int field = Fields.NONE;

  boolean hadScalar;
  boolean hadArray;
  boolean hadNull;

  Place(int number, String path) {
    this.number = number;
    this.path = path;
    this.key = Fields.key(path);
  }

  /** An object stands for its members, and an array for the elements that are asked for. */
  boolean isLeaf() {
    return hadScalar || (elements.isEmpty() && (hadArray || (hadNull && members.isEmpty())));
  }
}
