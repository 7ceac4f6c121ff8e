export default function stop() {
  globalThis.stopCluster();
}
