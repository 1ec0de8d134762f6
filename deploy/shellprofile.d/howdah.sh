# shellcheck shell=bash
# Puts Howdah on the class path of the three daemons and of "hdfs cacheadmin", and of nothing else.
#
# Copy this file to $HADOOP_CONF_DIR/shellprofile.d/. If howdah-daemons.jar is not in /opt/howdah,
# export HOWDAH_HOME in hadoop-env.sh.

hadoop_add_profile howdah

function howdah_add_jar
{
  local jar="${HOWDAH_HOME:-/opt/howdah}/howdah-daemons.jar"
  if [[ ! -r "${jar}" ]]; then
    hadoop_error "WARNING: cannot read ${jar}. Set HOWDAH_HOME in hadoop-env.sh."
    return 1
  fi
  hadoop_add_classpath "${jar}"
  return 0
}

# The subcommand is not yet known when a profile's classpath hook runs.
function _howdah_hadoop_finalize
{
  case "${HADOOP_SHELL_EXECNAME}/${HADOOP_SUBCMD}" in
    hdfs/namenode | hdfs/datanode | yarn/resourcemanager)
      howdah_add_jar
      ;;
  esac
}

# Takes the place of the built-in subcommand. Without the jar, the stock verbs still work.
function hdfs_subcommand_cacheadmin
{
  # shellcheck disable=SC2034 # Hadoop's scripts read it.
  if howdah_add_jar; then
    HADOOP_CLASSNAME=dev.howdah.cacheadmin.HowdahCacheAdmin
  else
    HADOOP_CLASSNAME=org.apache.hadoop.hdfs.tools.CacheAdmin
  fi
}
