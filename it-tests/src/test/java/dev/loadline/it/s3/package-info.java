/** Sources, watches, snapshots and backups on a real S3 server, on loopback. */
package dev.loadline.it.s3;
