# A cluster to try Howdah on: a NameNode, a ResourceManager and two workers. From the unpacked archive:
#
#   docker compose -f docker/compose.yaml up --build --detach
#   docker compose -f docker/compose.yaml exec namenode hdfs cacheadmin -setMode active
#
# The page is at http://localhost:9870/howdah/. The cluster checks no passwords, so its ports are
# published on loopback alone. With one NameNode, the policy is a file and needs no ZooKeeper.
name: howdah

x-node: &node
  build:
    context: ..
    dockerfile: docker/Dockerfile
    args: [HADOOP_IMAGE, JAVA_IMAGE]
  environment:
    HADOOP_HEAPSIZE_MAX: 512m

x-worker: &worker
  <<: *node
  command: [bash, -c, "yarn nodemanager & hdfs datanode & wait -n"]
  depends_on: [namenode, resourcemanager]

services:
  namenode:
    <<: *node
    hostname: namenode
    command:
      - bash
      - -c
      - "[ -d /data/dfs/name ] || hdfs namenode -format -nonInteractive && exec hdfs namenode"
    ports: ["127.0.0.1:9870:9870"]
  resourcemanager:
    <<: *node
    hostname: resourcemanager
    command: [yarn, resourcemanager]
    ports: ["127.0.0.1:8088:8088"]
  worker1:
    <<: *worker
    hostname: worker1
  worker2:
    <<: *worker
    hostname: worker2
