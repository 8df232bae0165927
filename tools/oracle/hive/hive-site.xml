<!-- Only what it takes to run in one process. No setting here changes an answer. -->
<configuration>
  <property><name>javax.jdo.option.ConnectionURL</name><value>jdbc:derby:memory:metastore;create=true</value></property>
  <property><name>datanucleus.schema.autoCreateAll</name><value>true</value></property>
  <property><name>hive.metastore.schema.verification</name><value>false</value></property>
  <property><name>hive.metastore.try.direct.sql</name><value>false</value></property>
  <property><name>hive.metastore.warehouse.dir</name><value>${user.dir}/warehouse</value></property>
  <property><name>hive.metastore.warehouse.external.dir</name><value>${user.dir}/external</value></property>
  <property><name>hive.exec.scratchdir</name><value>${user.dir}/scratch</value></property>
  <property><name>hive.user.install.directory</name><value>${user.dir}/jars</value></property>
  <property><name>hadoop.tmp.dir</name><value>${user.dir}/hadoop</value></property>

  <property><name>hive.execution.engine</name><value>tez</value></property>
  <property><name>tez.local.mode</name><value>true</value></property>
  <property><name>tez.local.mode.without.network</name><value>true</value></property>
  <property><name>tez.ignore.lib.uris</name><value>true</value></property>
  <property><name>tez.runtime.optimize.local.fetch</name><value>true</value></property>
  <property><name>tez.runtime.io.sort.mb</name><value>8</value></property>
  <property><name>tez.runtime.unordered.output.buffer.size-mb</name><value>8</value></property>
  <property><name>tez.am.task.max.failed.attempts</name><value>1</value></property>
  <property><name>tez.dag.recovery.enabled</name><value>false</value></property>
  <property><name>tez.session.am.dag.submit.timeout.secs</name><value>-1</value></property>
  <property><name>tez.task.am.heartbeat.interval-ms.max</name><value>10</value></property>
  <property><name>tez.task.get-task.sleep.interval-ms.max</name><value>10</value></property>
  <property><name>tez.dag.status.pollinterval-ms</name><value>20</value></property>
  <property><name>hive.tez.dag.status.check.interval</name><value>25ms</value></property>
  <property><name>hive.tez.container.size</name><value>512</value></property>
  <property><name>hive.tez.exec.inplace.progress</name><value>false</value></property>
  <property><name>hive.query.reexecution.enabled</name><value>false</value></property>
  <property><name>hive.query.results.cache.enabled</name><value>false</value></property>
  <property><name>hive.materializedview.rewriting</name><value>false</value></property>
  <property><name>hive.materializedview.rewriting.sql</name><value>false</value></property>
  <property><name>hive.server2.materializedviews.registry.impl</name><value>DUMMY</value></property>
  <property><name>hive.stats.autogather</name><value>false</value></property>
  <property><name>hive.stats.column.autogather</name><value>false</value></property>

  <property><name>list.sink.output.formatter</name><value>Oracle$Cells</value></property>
</configuration>
