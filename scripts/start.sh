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
# A node loads so many classes that the JVM would stop to collect them several times as it starts.
jvm+=(-XX:MetaspaceSize=160m)
# Sorting reads all over the heap, which large pages make much quicker where Linux offers them.
[ ! -e /sys/kernel/mm/transparent_hugepage/enabled ] || jvm+=(-XX:+UseTransparentHugePages)

. "${BASH_SOURCE[0]%/*}/class-cache.sh"

# start JAR ARGUMENT...: becomes the program.
start() {
  local jar=$1 logs=all=error
  shift
  prefer_utf8
  case "${LOADLINE_JAVA_OPTS:-} ${JAVA_TOOL_OPTIONS:-} ${JDK_JAVA_OPTIONS:-}" in
    # The JVM refuses a cache beside the user's own options for class sharing.
    *-Xshare* | *-XX:Shared* | *-XX:AOT* | *-XX:ArchiveClasses* | *-XX:DumpLoaded*) ;;
    *) share_classes "$@" ;;
  esac
  case ${1:-} in
    # These end before the optimising compiler could pay for the core that it takes.
    query | status | history | rejects | token | check | plan | completion | help | -*) jvm+=(-XX:TieredStopAtLevel=1) ;;
    # With the usual depth of inlining, compiling a node's long paths takes a core for its first minutes.
    run) jvm+=(-XX:MaxInlineLevel=8 -XX:InlineSmallCode=600) ;;
  esac
  set -f
  exec "$JAVA_HOME/bin/java" "${jvm[@]}" "-Xlog:$logs:stderr" -Dloadline.command="$0" \
    ${LOADLINE_JAVA_OPTS:-} -jar "$jar" "$@"
}
