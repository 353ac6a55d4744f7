# Sourced by both launchers, after find_jdk. Works with bash 3.2, as macOS has it.

# The JVM reads arguments and file names in the locale's encoding, and ASCII has no accents.
# A locale that is not installed, of which `locale` complains, means ASCII too.
prefer_utf8() {
  case $(locale charmap 2>&1) in
    *ANSI_X3.4* | *ASCII* | *locale*)
      LC_ALL=$(locale -a 2>/dev/null | grep -iE '^(C|en_US)\.utf-?8$' | head -n 1)
      export LC_ALL=${LC_ALL:-C.UTF-8}
      ;;
  esac
}

# Kafka and RocksDB use Unsafe and native code, of which JDK 24 and later warn. The JVM's own
# errors go to standard error, so that they never mix with data.
jvm=(--enable-native-access=ALL-UNNAMED -Dsun.misc.unsafe.memory.access=allow -Xlog:disable)

same_time() {
  [ -e "$2" ] && [ ! "$1" -nt "$2" ] && [ ! "$1" -ot "$2" ]
}

# Has the JVM use a cache of the classes that a short call loads, to start it sooner. The cache is made
# once for each build and JDK, and bears the jar's time. An empty one says that it cannot be made.
share_classes() {
  local jar=$1 folder=${LOADLINE_CACHE:-${XDG_CACHE_HOME:-${HOME:-/nonexistent}/.cache}/loadline}
  local release key cache make=ArchiveClassesAtExit use=SharedArchiveFile tags='cds*=off' version='JAVA_VERSION="([0-9]+)'
  release=$(<"$JAVA_HOME/release")
  if [[ $release =~ $version ]] && [ "${BASH_REMATCH[1]}" -ge 25 ]; then
    make=AOTCacheOutput use=AOTCache tags='cds*=off,aot*=off'
  fi
  key=$(cksum <<<"$jar $JAVA_HOME $release")
  cache=$folder/$use-${key%% *}
  if ! same_time "$jar" "$cache" && mkdir -p "$folder" 2>/dev/null && [ -w "$folder" ]; then
    "$JAVA_HOME/bin/java" "${jvm[@]}" -XX:TieredStopAtLevel=1 "-XX:$make=$cache.$$" \
      -cp "$jar" dev.loadline.app.internal.cli.Rehearsal </dev/null >/dev/null 2>&1 || rm -f "$cache.$$"
    touch -r "$jar" "$cache.$$" && mv -f "$cache.$$" "$cache"
  fi
  if [ -s "$cache" ] && [ -O "$cache" ] && same_time "$jar" "$cache"; then
    # Under options that the cache does not suit, the JVM goes without it, which is no error.
    jvm+=("-XX:$use=$cache")
    logs=$logs,$tags
  fi
}

# start JAR ARGUMENT...: becomes the program.
start() {
  local jar=$1 logs=all=error
  shift
  prefer_utf8
  case "${LOADLINE_JAVA_OPTS:-} ${JAVA_TOOL_OPTIONS:-} ${JDK_JAVA_OPTIONS:-}" in
    # The JVM refuses a cache beside the user's own options for class sharing.
    *-Xshare* | *-XX:Shared* | *-XX:AOT* | *-XX:ArchiveClasses* | *-XX:DumpLoaded*) ;;
    *) [ "${1:-}" = run ] || share_classes "$jar" ;;
  esac
  case ${1:-} in
    # These end before the optimising compiler could pay for the core that it takes.
    query | status | history | rejects | check | plan | completion | help | -*) jvm+=(-XX:TieredStopAtLevel=1) ;;
  esac
  set -f
  exec "$JAVA_HOME/bin/java" "${jvm[@]}" "-Xlog:$logs:stderr" -Dloadline.command="$0" \
    ${LOADLINE_JAVA_OPTS:-} -jar "$jar" "$@"
}
