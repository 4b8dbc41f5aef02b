export { processor, type ProcessorOptions, type JobOptions } from './adapters/bullmq/processor.ts';
export { schedule, type ScheduleOptions } from './adapters/bullmq/schedule.ts';
