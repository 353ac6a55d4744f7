# Sourced by start.sh. Keeps caches of loaded classes, from which the JVM starts sooner: a small one
# for short calls, and a large one for nodes. Each is made once for a build and a JDK, by a rehearsal,
# and bears the jar's time. An empty one says that it cannot be made.

same_time() {
  [ -e "$2" ] && [ ! "$1" -nt "$2" ] && [ ! "$1" -ot "$2" ]
}

# Whether the cache has yet to be made, and can be.
is_due() {
  ! same_time "$jar" "$1" && mkdir -p "${1%/*}" 2>/dev/null && [ -w "${1%/*}" ]
}

is_usable() {
  [ -s "$1" ] && [ -O "$1" ] && same_time "$jar" "$1"
}

# rehearse CACHE MAIN_CLASS [COMMAND THAT RUNS JAVA...]
rehearse() (
  cache=$1 main=dev.loadline.app.internal.cli.$2
  shift 2
  work=$(mktemp -d "$cache.XXXXXX") || exit 0
  trap 'rm -rf "$work"' EXIT
  touch -r "$jar" "$work/time"
  # These may name a port or an agent, which is meant for the node itself.
  unset JAVA_TOOL_OPTIONS JDK_JAVA_OPTIONS
  "$@" "$JAVA_HOME/bin/java" "${jvm[@]}" -Xmx1g -XX:TieredStopAtLevel=1 "${make[@]}" "$output=$work/cache" \
    -cp "$jar" "$main" "$work" ||
    rm -f "$work/cache"
  touch -r "$work/time" "$work/cache" && mv -f "$work/cache" "$cache" || true
) </dev/null >/dev/null 2>&1

# Makes the nodes' cache, or fails if another process is making it. The lock is a symbolic link to
# the maker's process id.
rehearse_node() (
  cache=$1 lock=$1.lock
  maker=$(readlink "$lock") && ! kill -0 "$maker" && rm -f "$lock"
  ln -s "$(exec sh -c 'echo $PPID')" "$lock" || exit 1
  trap 'rm -f "$lock"' EXIT
  rm -rf "$cache".??????
  if is_due "$cache"; then rehearse "$cache" NodeRehearsal "${@:2}"; fi
) </dev/null >/dev/null 2>&1

# A guess from the arguments alone. A wrong yes costs tenths of a second, and a wrong no seconds.
needs_node_classes() {
  local word previous= file=loadline.yaml data=
  case ${1:-} in
    run | demo | check | plan | preview) return 0 ;;
    '' | init | completion | help | -*) return 1 ;;
  esac
  for word in "$@"; do
    case $previous=$word in
      *=--url | *=--url=* | *=--help | *=-h) return 1 ;;
      -c=* | --config=*) file=$word ;;
      --data-dir=*) data=$word ;;
    esac
    previous=$word
  done
  [[ $file == */* ]] || file=./$file
  [ ! -e "${data:-${file%/*}/.loadline}/node.properties" ]
}

# share_classes ARGUMENT...: adds the best cache for this call to the JVM's options.
share_classes() {
  local folder=${LOADLINE_CACHE:-${XDG_CACHE_HOME:-${HOME:-/nonexistent}/.cache}/loadline}
  local output=-XX:ArchiveClassesAtExit use=SharedArchiveFile tags='cds*=off' version='JAVA_VERSION="([0-9]+)'
  local make=(-Xshare:auto) release key calls nodes chosen when=${LOADLINE_NODE_CACHE:-later}
  release=$(<"$JAVA_HOME/release")
  if [[ $release =~ $version ]] && [ "${BASH_REMATCH[1]}" -ge 25 ]; then
    output=-XX:AOTCacheOutput use=AOTCache tags='cds*=off,aot*=off'
    # With a record of how far each method was compiled, real work would stop where a rehearsal did.
    make=(-XX:+UnlockDiagnosticVMOptions -XX:-AOTRecordTraining)
  fi
  key=$(cksum <<<"$jar $JAVA_HOME $release")
  calls=$folder/calls-${key%% *} nodes=$folder/nodes-${key%% *}

  while [ "$when" = now ] && is_due "$nodes" && ! rehearse_node "$nodes" && [ -L "$nodes.lock" ]; do
    sleep 1
  done
  chosen=$calls
  if needs_node_classes "$@"; then
    if is_usable "$nodes"; then
      chosen=$nodes
    elif [ "$when" = later ] && is_due "$nodes"; then
      (rehearse_node "$nodes" nice -n 19 &) </dev/null >/dev/null 2>&1
    fi
  fi
  if [ "$chosen" = "$calls" ] && [ "${1:-}" != run ] && is_due "$calls"; then
    rehearse "$calls" Rehearsal
  fi
  if is_usable "$chosen"; then
    # Under options that the cache does not suit, the JVM goes without it, which is no error.
    jvm+=("-XX:$use=$chosen")
    logs=$logs,$tags
  fi
}
