package dev.loadline.processor.internal.storage;

/**
 * A file's version. It differs once the file has been written to, touched or replaced. Times are
 * nanoseconds since 1970.
 *
 * @param changed when the file system last changed the file, which no program can set back
 * @param inode tells the file from another that takes its name. An object's is a hash of its ETag
 */
public record FileStamp(long size, long modified, long changed, long inode) {}
