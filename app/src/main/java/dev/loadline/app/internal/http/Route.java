package dev.loadline.app.internal.http;

import java.io.IOException;

/** Answers one kind of request. */
interface Route {
  void handle(Exchange exchange) throws IOException;
}
