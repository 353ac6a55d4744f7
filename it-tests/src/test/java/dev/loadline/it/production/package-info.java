/**
 * What operators rely on: the console, the API's contract, metrics, Kafka's ACLs and the archive.
 */
package dev.loadline.it.production;
