package dev.loadline.connectors.internal.jdbc;

import dev.loadline.store.internal.value.Names;
import java.sql.Driver;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.ServiceConfigurationError;
import java.util.ServiceLoader;
import org.jspecify.annotations.Nullable;

/**
 * Finds a URL's driver. {@code DriverManager} cannot, since it hides those of a child class loader.
 *
 * @param className the driver to take; null for the first registered one that accepts the URL
 */
public record Drivers(ClassLoader loader, @Nullable String className) {

  /** Loadline's SQL engine registers drivers too. They are slow to load, and are no databases. */
  private static final String ENGINE_PACKAGE = "org.apache.calcite.";

  private static final int MOST_FAULTS = 5;

  /** The driver, or an {@link IllegalArgumentException} that shows only the URL's scheme. */
  Driver find(String url, String scheme, Secrets secrets) {
    return className == null
        ? registered(url, scheme, secrets)
        : named(className, url, scheme, secrets);
  }

  private Driver registered(String url, String scheme, Secrets secrets) {
    List<String> faults = new ArrayList<>();
    var providers = ServiceLoader.load(Driver.class, loader).stream().iterator();
    while (faults.size() < MOST_FAULTS) {
      try {
        if (!providers.hasNext()) {
          break;
        }
        ServiceLoader.Provider<Driver> provider = providers.next();
        if (!provider.type().getName().startsWith(ENGINE_PACKAGE)) {
          Driver driver = provider.get();
          if (driver.acceptsURL(url)) {
            return driver;
          }
        }
      } catch (SQLException | ServiceConfigurationError | LinkageError | RuntimeException e) {
        faults.add(" A driver failed: " + secrets.describe(e) + ".");
      }
    }
    throw new IllegalArgumentException(
        "No JDBC driver takes this %s URL. Check url, or put the driver's jar in plugins/.%s"
            .formatted(scheme, String.join("", faults)));
  }

  private Driver named(String name, String url, String scheme, Secrets secrets) {
    String fault;
    try {
      Class<?> type = Class.forName(name, false, loader);
      if (Driver.class.isAssignableFrom(type)) {
        Driver driver = type.asSubclass(Driver.class).getConstructor().newInstance();
        if (driver.acceptsURL(url)) {
          return driver;
        }
        fault = "does not take this " + scheme + " URL. Check url, or name another driver.";
      } else {
        fault = "does not implement java.sql.Driver.";
      }
    } catch (ClassNotFoundException e) {
      fault = "was not found. Put its jar in plugins/.";
    } catch (SQLException | ReflectiveOperationException | LinkageError | RuntimeException e) {
      fault = "failed: " + secrets.describe(e) + ".";
    }
    throw new IllegalArgumentException("The driver " + Names.quote(name) + " " + fault);
  }
}
