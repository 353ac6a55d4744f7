# Sourced by the launchers and .ci/run. Works with bash 3.2, as macOS has it.

# Prints the path with every symbolic link at its end followed.
follow_links() {
  local path=$1 target
  while [ -L "$path" ]; do
    target=$(readlink "$path")
    case $target in
      /*) path=$target ;;
      *) path=${path%/*}/$target ;;
    esac
  done
  printf '%s\n' "$path"
}

# Exports JAVA_HOME if the folder holds a JDK 21 or later. It starts no JVM.
try_jdk() {
  local line pattern='^JAVA_VERSION="([0-9]+)'
  [ -x "$1/bin/$needed" ] && [ -r "$1/release" ] || return 1
  while IFS= read -r line || [ -n "$line" ]; do
    if [[ $line =~ $pattern ]] && [ "${BASH_REMATCH[1]}" -ge 21 ]; then
      export JAVA_HOME=$1
      return 0
    fi
  done <"$1/release"
  return 1
}

# Exports JAVA_HOME, or says what to install and fails. `find_jdk java` takes a bare runtime too.
find_jdk() {
  local needed=${1:-javac} java home
  [ -n "${JAVA_HOME:-}" ] && try_jdk "$JAVA_HOME" && return
  if java=$(command -v java); then
    home=$(follow_links "$java")
    try_jdk "${home%/bin/java}" && return
  fi
  for home in /usr/lib/jvm/*; do
    try_jdk "$home" && return
  done
  if [ -x /usr/libexec/java_home ]; then
    try_jdk "$(/usr/libexec/java_home -v 21+ 2>/dev/null)" && return
  fi
  for home in "${SDKMAN_DIR:-${HOME:-}/.sdkman}"/candidates/java/*; do
    try_jdk "$home" && return
  done
  # The java on the PATH may be a version manager's script, which only shows its JDK when it runs.
  if [ -n "$java" ]; then
    try_jdk "$("$java" -XshowSettings:properties -version 2>&1 | sed -n 's/^ *java.home = //p')" && return
  fi
  echo "Loadline needs a JDK 21 or later, and found none. Install one, or point JAVA_HOME at it." >&2
  return 1
}
