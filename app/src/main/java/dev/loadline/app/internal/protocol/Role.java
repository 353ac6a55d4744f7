package dev.loadline.app.internal.protocol;

/** What a caller may do. Each role includes those before it. */
public enum Role {
  ANONYMOUS,
  READ,
  WRITE,
  NODE;

  public boolean includes(Role other) {
    return compareTo(other) >= 0;
  }
}
