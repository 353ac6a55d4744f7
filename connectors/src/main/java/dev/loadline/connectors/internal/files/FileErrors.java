package dev.loadline.connectors.internal.files;

import dev.loadline.processor.command.ErrorCode;
import dev.loadline.processor.command.LoadError;
import dev.loadline.processor.command.LoadException;
import dev.loadline.processor.internal.storage.StorageException;
import dev.loadline.store.internal.value.Names;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.nio.file.NoSuchFileException;

/** Errors about one file or folder. Their messages begin with its name. */
final class FileErrors {

  /** Ends the errors about what has not come yet. */
  static final String ONCE_IT_IS_THERE = " Send the command again once it is there.";

  private FileErrors() {}

  static LoadException of(ErrorCode code, String name, String rest) {
    return new LoadException(LoadError.of(code, Names.quote(name) + " " + rest).inFile(name));
  }

  static LoadException changed(String name) {
    return of(
        ErrorCode.SOURCE_FAILED,
        name,
        "changed during the load. Send the command again once the file is complete.");
  }

  /** An object store's failure is not the file's, so a watch tries again without a change to it. */
  static LoadException unreadable(String name, IOException cause) {
    return causedBy(
        cause,
        name,
        cause instanceof BadContentException
            ? String.valueOf(cause.getMessage())
            : "cannot be read: " + reason(cause) + ".");
  }

  static LoadException unwritable(String name, String what, IOException cause) {
    return causedBy(cause, name, what + ": " + reason(cause) + ".");
  }

  private static LoadException causedBy(IOException cause, String name, String rest) {
    LoadException error =
        cause instanceof StorageException
            ? new LoadException(ErrorCode.SOURCE_FAILED, Names.quote(name) + " " + rest)
            : of(ErrorCode.SOURCE_FAILED, name, rest);
    error.initCause(cause);
    return error;
  }

  private static String reason(IOException cause) {
    return Names.printable(
        switch (cause) {
          case AccessDeniedException denied -> "permission denied";
          case NoSuchFileException gone -> "it is gone, or is a link to nothing";
          case FileAlreadyExistsException taken -> taken.getFile() + " is in the way";
          case FileSystemException other when other.getReason() != null -> other.getReason();
          default -> cause.toString();
        });
  }
}
