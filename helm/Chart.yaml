apiVersion: v2
name: belfry
description: A distributed scheduler on Kafka that fires every schedule exactly once.
type: application
version: 0.1.0
appVersion: 0.1.0-SNAPSHOT
kubeVersion: ">=1.27.0-0"
keywords: [scheduler, cron, kafka]
